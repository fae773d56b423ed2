name: warbot

services:
  warbot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: ../.env
    environment:
      WARBOT_DATABASE: /data/war.db  # on the volume, whatever .env says
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 15s

volumes:
  data:
    name: deploy_data  # as release 1.0.0 named it, so that an upgrade finds its games
