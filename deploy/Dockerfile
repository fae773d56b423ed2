# Build from the project's root: docker build -f deploy/Dockerfile .
FROM python:3.13-slim

COPY pyproject.toml README.md /src/
COPY bot /src/bot
COPY cogs /src/cogs
RUN pip install --no-cache-dir /src \
    && useradd --system warbot \
    && install -d -o warbot /data

USER warbot
WORKDIR /data
ENV WARBOT_DATABASE=/data/war.db
VOLUME /data
ENTRYPOINT ["warbot"]
CMD ["run"]
