FROM python:3.11-slim-bookworm

# /check draws its picture only where there is a Chinese font.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*

# Before the source, so that a change to the code does not install them again.
COPY requirements.txt requirements-local.txt /src/
RUN pip install --no-cache-dir -r /src/requirements.txt -r /src/requirements-local.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src

RUN useradd --uid 10001 --home-dir /data redraft \
    && install --directory --owner redraft --group redraft --mode 700 /data
USER 10001
WORKDIR /data
# The database and its backups go to /data/redraft, and downloaded models to /data/cache.
ENV XDG_DATA_HOME=/data XDG_CACHE_HOME=/data/cache
VOLUME /data

HEALTHCHECK --interval=30s --retries=3 --start-period=2m CMD ["redraft", "health"]
ENTRYPOINT ["redraft"]
CMD ["run"]
