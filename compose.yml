# The server on a network whose only way out is a proxy that passes the egress allowlist.
#   docker compose run --rm --no-deps -T settleline egress --listen 0.0.0.0:3128 > squid.conf
#   docker compose up
# The profiles need no settings:
#   docker compose --profile demo up demo
#   docker compose --profile chat run --rm chat

x-image: &image
  build: .
  image: settleline

services:
  settleline:
    <<: *image
    env_file:
      - path: .env
        required: false
    environment:
      SETTLELINE_ADDR: 0.0.0.0:8080
      SETTLELINE_STAFF_ADDR: 0.0.0.0:8081
      SETTLELINE_POLICY: /etc/settleline/policy.yaml
      HTTPS_PROXY: http://proxy:3128
      HTTP_PROXY: http://proxy:3128
    volumes:
      - data:/data
      - ./policy.yaml:/etc/settleline/policy.yaml:ro
    networks: [closed]
    depends_on: [proxy]
    stop_grace_period: 50s
    restart: unless-stopped

  proxy:
    image: ubuntu/squid
    volumes:
      - ./squid.conf:/etc/squid/squid.conf:ro
    networks: [closed, open]
    restart: unless-stopped

  # Docker publishes no port of a closed network, so this carries requests in. It reaches the server alone.
  door:
    image: alpine/socat
    entrypoint:
      - sh
      - -c
      - socat TCP-LISTEN:8081,fork,reuseaddr TCP:settleline:8081 & exec socat TCP-LISTEN:8080,fork,reuseaddr TCP:settleline:8080
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:8081:8081
    networks: [closed, open]
    depends_on: [settleline]
    restart: unless-stopped

  # The demo downloads its speech models, so it is on the open network.
  demo:
    <<: *image
    profiles: [demo]
    command: [demo, --pay-addr, ":8080", --phone-addr, ":8090"]
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:8090:8090
    volumes:
      - demo:/data
    networks: [open]

  chat:
    <<: *image
    profiles: [chat]
    command: [chat]
    stdin_open: true
    tty: true
    network_mode: none

networks:
  closed:
    internal: true
  open:

volumes:
  data:
  demo:
