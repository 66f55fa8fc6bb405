ARG VERSION=3

# Compiles the shop. @block class ::build @edge uses ::VERSION
FROM python:${VERSION} AS build
ENV HOME=/shop
RUN make $HOME

# @block class ::tested @edge uses ::build
FROM build AS tested
RUN --mount=type=bind,from=build make test

# @block class ::scratch @edge uses ::tested @never ::build
FROM scratch
COPY --from=tested /shop /shop
