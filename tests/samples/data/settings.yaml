# About the server. @block key ::server
server:
  ports: # @block key ::server.ports
    - number: 80 # @block key ::server.ports
  motd: | # @block key ::server.motd
    Café ☕

# @block file settings.yaml

paths:
  /carts/{id}:
    get: {} # @block key ::paths./carts/{id}.get
---
server: 2 # @block key ::server~2
