# From the root of the checkout: docker build -f deploy/Dockerfile -t isinglass .
FROM maven:3.9-eclipse-temurin-25-noble AS build
RUN apt-get update && apt-get install -y --no-install-recommends g++ && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY . .
# With CI set, a native library that does not build fails the image.
RUN --mount=type=cache,target=/root/.m2 \
    archive=$(CI=true ./isinglass package) \
    && mkdir /opt/isinglass \
    && tar -xzf "$archive" -C /opt/isinglass --strip-components=1

FROM eclipse-temurin:25-jre-noble
RUN useradd --uid 10001 --user-group --home-dir /state isinglass \
    && install -d -o isinglass -g isinglass /state \
    && mkdir /data
COPY --from=build /opt/isinglass /opt/isinglass
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /state
VOLUME /state
ENV ISINGLASS_HOST=0.0.0.0 ISINGLASS_DATA=/data ISINGLASS_STATE=/state
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=60s CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/${ISINGLASS_PORT:-8080} && printf 'GET /q/health/ready HTTP/1.0\\r\\nHost: localhost\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [ \"$status\" = 200 ]"]
ENTRYPOINT ["/opt/isinglass/isinglass"]
CMD ["serve"]
