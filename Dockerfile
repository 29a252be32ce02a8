FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY repotector repotector
RUN python3 -m venv --without-pip /opt/repotector \
    && python3 -m pip --python /opt/repotector/bin/python install --no-cache-dir .

FROM python:3.13-slim
# Only /repo is trusted whoever owns it: a repository's settings can make git run programs.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system safe.directory /repo
COPY --from=build /opt/repotector /opt/repotector
COPY --chmod=755 docker/entrypoint /usr/local/bin/entrypoint
ENV PATH=/opt/repotector/bin:$PATH
WORKDIR /repo
ENTRYPOINT ["entrypoint"]
CMD ["--help"]
