function notify(message) {}
