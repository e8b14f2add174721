VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
export VERSION

LDFLAGS = -X github.com/multicluster-gc/mcgc/internal/cli.release=$(VERSION)

.PHONY: build test lint demo demo-up clean

build: ## Build bin/mcgc
	go build -ldflags '$(LDFLAGS)' -o bin/mcgc ./cmd/mcgc

test: ## Run every test, on real API servers, with the race detector
	go test -race -count=1 -timeout 30m ./...

lint: ## Run go vet and golangci-lint
	go vet ./...
	golangci-lint run ./...

demo: build bin/demo ## Show mcgc at work on two real control planes
	@bin/demo

demo-up: build bin/demo ## Start the demo's clusters, and leave them running
	@bin/demo -stay

.PHONY: bin/demo
bin/demo:
	go build -o $@ ./hack/demo

clean:
	rm -rf bin dist
