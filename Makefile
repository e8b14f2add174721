VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
export VERSION
SEED ?= $(shell date +%s)

LDFLAGS = -X github.com/multicluster-gc/mcgc/internal/cli.release=$(VERSION)

.PHONY: build test test-e2e test-antrea test-install faults bench image dist sync-chart lint apidiff demo demo-up clean

build: ## Build bin/mcgc
	go build -ldflags '$(LDFLAGS)' -o bin/mcgc ./cmd/mcgc

test: ## Run every test; those of the packages with the race detector
	go test -race -count=1 ./cmd/... ./internal/... ./pkg/...
	go test -count=1 -timeout 30m -p 3 -parallel 5 ./test/...

test-e2e: ## Run the end-to-end tests with the race detector, less those that SKIP matches
	go test -race -count=1 -timeout 30m -skip '$(SKIP)' ./test/e2e

test-antrea: ## Run beside the real Antrea; needs ANTREA_MC_CONTROLLER and ANTREA_CRD_DIR, which _LEADER, _EAST or _WEST override
	go test -count=1 -timeout 30m -parallel 9 ./test/antrea -real

test-install: ## Install in each documented way, and use the result; needs skopeo, umoci and bubblewrap
	go test -tags install -count=1 -timeout 30m -parallel 8 ./test/install

faults: ## Run every fault at every request, the large sizes, and the properties with a fresh SEED
	go test -count=1 -v ./test/property -rapid.seed=$(SEED) -rapid.checks=500
	go test -count=1 -timeout 3h -v ./test/e2e -run 'Fault|Churn|LargeMember' -full

bench: build ## Measure speed and memory on real API servers
	go run ./hack/bench
	hack/scaling.sh

image: ## Build and check the OCI image in dist/image; ARCHITECTURES picks the targets
	hack/image.sh

dist: ## Build archives, the chart, a krew manifest and checksums in dist/; PLATFORMS picks the targets
	hack/dist.sh

sync-chart: ## Copy the alerts and the dashboard from manifests/ into the chart
	cp manifests/monitoring/alerts.yaml manifests/monitoring/dashboard.json charts/mcgc/files

lint: ## Run go vet and golangci-lint
	go vet -tags install ./...
	go vet -C hack/image .
	golangci-lint run --build-tags install ./...
	cd hack/image && golangci-lint run ./...

apidiff: ## Check that pkg/ keeps all that each release exported
	hack/apidiff.sh

demo: build bin/demo ## Show mcgc at work on two real control planes
	@bin/demo

demo-up: build bin/demo ## Start the demo's clusters, and leave them running
	@bin/demo -stay

.PHONY: bin/demo
bin/demo:
	go build -o $@ ./hack/demo

clean:
	rm -rf bin dist
