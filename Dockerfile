FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /settleline ./cmd/settleline

# Python is for local speech, which installs itself on first use.
FROM python:3.12-slim-bookworm
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data settleline \
 && install -d -o settleline -g settleline -m 700 /data
COPY --from=build /settleline /usr/local/bin/settleline

# The database, its key and the speech models all live in /data.
# The staff listener stays on the container's loopback.
ENV SETTLELINE_ADDR=0.0.0.0:8080 \
    DATABASE_URL=/data/settleline.db \
    XDG_CACHE_HOME=/data/cache \
    PIP_NO_CACHE_DIR=1
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["settleline"]
CMD ["serve"]
