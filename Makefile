# The binary is static, and needs no C compiler.
export CGO_ENABLED ?= 0
# With the same flags, the binary, the linters and the tests share one compile.
export GOFLAGS += -trimpath

LINT_VERSION := v2.15.0
LINT := bin/golangci-lint-$(LINT_VERSION)
AXE_VERSION := 4.14.1
AXE := bin/axe-core-$(AXE_VERSION).js

.PHONY: dist build run test test-browser test-cluster race lint generate

build:
	go build -o bin/seenit ./cmd/seenit

run: build
	bin/seenit seed
	bin/seenit serve

# Archives for each platform, with their checksums. It needs tar and zip.
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=seenit-$(VERSION)-$$os-$$arch; \
		GOOS=$$os GOARCH=$$arch go build -ldflags=-s -o dist/$$name/ ./cmd/seenit; \
		cp -R README.md LICENSE docs dist/$$name/; \
		(cd dist; if [ $$os = windows ]; then zip -qr $$name.zip $$name; else tar -czf $$name.tar.gz $$name; fi); \
		rm -r dist/$$name; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) seenit-* > SHA256SUMS

test:
	go test -skip '^TestBrowser' ./...

# The pages in Chromium, checked by axe-core too. It needs npm, to fetch that.
test-browser: $(AXE)
	go test -run '^TestBrowser' ./web

# The tests that open a store or an index, on PostgreSQL and OpenSearch, which it starts and stops.
# -short leaves out what the targets above have shown and no back end or race can change: the browser, and the largest inputs.
test-cluster:
	.ci/cluster go test -short -count=1 $$(grep -rlE 'storetest\.Open\(|searchtest\.|indextest\.' --include='*_test.go' . | xargs -n1 dirname | sort -u)

race:
	CGO_ENABLED=1 go test -short -race ./...

lint: $(LINT)
	go vet ./...
	$(LINT) run

generate:
	go tool templ fmt views
	go tool templ generate -path views

$(AXE):
	mkdir -p bin
	cd bin && npm pack --silent axe-core@$(AXE_VERSION)
	tar -xzOf bin/axe-core-$(AXE_VERSION).tgz package/axe.min.js >$@.part
	rm bin/axe-core-$(AXE_VERSION).tgz
	mv $@.part $@

$(LINT):
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@
