VERSION ?= $(shell hack/version.sh)
export VERSION
SEED ?= $(shell date +%s)

LDFLAGS = -X github.com/multicluster-gc/mcgc/internal/cli.release=$(VERSION)
# These end-to-end tests are left to test-all.
SLOW = Fault|TestChurn|TestLargeMember|TestEitherSource|TestSilentWatch
TRAFFIC = go test -tags traffic -v -count=1 -timeout 40m ./test/traffic

.DEFAULT_GOAL := build
.PHONY: help build test test-packages test-quick test-all test-slow test-remedies test-e2e test-antrea test-install
.PHONY: test-traffic faults bench bench-traffic lint vulncheck generate check-generated sync-chart picture image dist publish
.PHONY: demo demo-up bin/demo clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "%-16s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/mcgc
	go build -ldflags '$(LDFLAGS)' -o bin/mcgc ./cmd/mcgc

demo: build bin/demo ## Show mcgc at work on three real control planes
	@bin/demo

demo-up: build bin/demo ## Start the demo's clusters, and leave them running
	@bin/demo -stay

bin/demo:
	go build -o $@ ./hack/demo

# The end-to-end tests mostly wait, so the others run beside them.
test: ## Run the tests that take a few minutes in all
	@echo "The first run also compiles everything, and fetches the API server. That takes some minutes more."
	@$(MAKE) --no-print-directory -j2 test-packages test-quick

test-packages:
	go test -race -count=1 ./cmd/... ./internal/... ./pkg/...
	go test -count=1 ./test/recorded ./test/monitoring

test-quick:
	hack/test.sh ./test/e2e -skip '$(SLOW)'

test-all: ## Run the rest of the tests: the properties, the slow ones, a sample of the faults, and the remedies
	@$(MAKE) --no-print-directory -j2 test-remedies test-slow

test-slow:
	hack/test.sh ./test/e2e -run '$(SLOW)'
	hack/test.sh ./test/property

test-remedies:
	hack/test.sh ./test/antrea -parallel 5

test-e2e: ## Run the end-to-end tests with the race detector, less those that SKIP matches
	go test -race -count=1 -timeout 30m -skip '$(SKIP)' ./test/e2e

test-antrea: ## Run beside the real Antrea; needs ANTREA_MC_CONTROLLER and ANTREA_CRD_DIR
	hack/test.sh ./test/antrea -parallel 7 -real

test-traffic: ## Run the image in real Pods, and send real requests; needs Linux, root and containerd
	$(TRAFFIC) -run TestTraffic

test-install: ## Install in each documented way, and use the result; needs skopeo
	go test -tags install -count=1 -timeout 30m -parallel 8 ./test/install

faults: ## Run every fault at every request, the large sizes, and the properties with a fresh SEED
	go test -count=1 -v ./test/property -rapid.seed=$(SEED) -rapid.checks=500
	hack/faults.sh

bench: build bench-traffic ## Measure speed and memory on real API servers, and what clients feel
	go run ./hack/bench
	hack/scaling.sh

bench-traffic: ## Measure only how long requests fail after a member dies, with and without mcgc
	$(TRAFFIC) -run TestFigures -figures

# golangci-lint's cache has the paths of the checkout that filled it, so each checkout gets its own.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/lint-cache
lint: ## Run go vet and golangci-lint
	go vet -tags install,traffic ./...
	go vet -C hack/image .
	golangci-lint run --build-tags install,traffic ./...
	cd hack/image && golangci-lint run ./...

vulncheck: ## Look for known vulnerabilities; needs the internet
	go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 ./cmd/...

generate: ## Write the copies of the RBAC, the alerts, the dashboard and the version
	go run ./hack/generate

sync-chart: generate

check-generated: ## Fail if one of those copies is out of date
	go run ./hack/generate -check

picture: ## Draw the README's picture from the output of mcgc check
	go test -count=1 ./test/recorded -run TestPicture -draw

image: ## Build and check the OCI image in dist/image; ARCHITECTURES picks the targets
	hack/image.sh

dist: ## Build archives, the chart, a krew manifest and checksums in dist/; PLATFORMS picks the targets
	hack/dist.sh

publish: ## Push the image and the chart in dist/ to REGISTRY
	hack/publish.sh

clean: ## Remove bin/ and dist/
	rm -rf bin dist
