FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -Dapp -Prelease package && mkdir /opt/dewpoint && tar -xzf target/dewpoint-*.tar.gz -C /opt/dewpoint --strip-components=1

# Ubuntu, as RocksDB and ND4J need glibc.
FROM eclipse-temurin:17-jdk
COPY --from=build /opt/dewpoint /opt/dewpoint
# The first command archives the classes that later ones start from.
RUN /opt/dewpoint/dewpoint --version && useradd --uid 10001 --no-log-init --home-dir /tmp dewpoint && install -d -o 10001 /data
ENV PATH=/opt/dewpoint:$PATH
USER 10001
WORKDIR /data
EXPOSE 8080
ENTRYPOINT ["dewpoint"]
