# PyAV's wheel bundles libraries under the GPL. Before you publish this image, see docs/operators/running.md.
FROM python:3.13-slim-trixie

# Debian 13's client is PostgreSQL 17, like the server in docker-compose.yml. `backup` and `restore` use it.
# The fonts are for PDFs with titles in scripts such as Arabic and Chinese.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client fonts-noto-core fonts-droid-fallback \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /tmp/
RUN pip install --no-cache-dir --no-deps -r /tmp/requirements.txt
COPY . /tmp/tunekin
RUN pip install --no-cache-dir --no-deps /tmp/tunekin \
    && rm -rf /tmp/tunekin \
    && useradd --uid 10001 --create-home --home-dir /data tunekin

USER tunekin
WORKDIR /data
ENV TUNEKIN_HOME=/data NUMBA_CACHE_DIR=/data/compiled PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["tunekin"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
