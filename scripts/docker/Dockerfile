# From the root of the checkout: docker build -f scripts/docker/Dockerfile -t skiff .
# docs/install.md says how to run it, and what Chromium's sandbox needs.
FROM --platform=$BUILDPLATFORM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG SKIFF_VERSION=unversioned
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags="-s -w -X main.release=$SKIFF_VERSION" -o /skiff ./cmd/skiff

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates chromium-headless-shell tini \
        fonts-liberation fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 skiff \
    && install -d -o skiff -g skiff /workspace /home/skiff/.config /home/skiff/.config/skiff
COPY --from=build /skiff /usr/local/bin/skiff
USER 1000:1000
WORKDIR /workspace
ENV MCP_HEADLESS=true
# tini reaps the processes that a closed browser leaves behind.
ENTRYPOINT ["tini", "--", "skiff"]
