# Build from the project's root: docker build -f deploy/Dockerfile .
FROM python:3.13-slim

COPY pyproject.toml README.md /src/
COPY bot /src/bot
COPY cogs /src/cogs
RUN pip install --no-cache-dir "/src[postgres]" \
    && useradd --system warbot \
    && install -d -m 700 -o warbot /data

USER warbot
WORKDIR /data
ENV WARBOT_IMAGE_FILE=/data/war.db WARBOT_STATUS=127.0.0.1:9100
VOLUME /data
# Shards connect five seconds apart, so the start period allows for some twenty of them.
HEALTHCHECK --interval=10s --timeout=8s --start-period=2m --retries=3 \
    CMD ["python", "-m", "bot.cli.probe"]
ENTRYPOINT ["warbot"]
CMD ["run"]
