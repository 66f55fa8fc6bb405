"""The order of a session, which the protocol lays down and pygls leaves unchecked."""

from lsprotocol.types import EXIT, INITIALIZE, ErrorCodes, ResponseError
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.json_rpc import RPCMessage, RPCNotification, RPCRequest


class Lifecycle(LanguageServerProtocol):
    """Refuses a request that comes out of turn, where pygls would fail on it or leave the editor waiting."""

    @property
    def exit_code(self) -> int:
        """0 if the editor asked for a shutdown before it left, and else 1."""
        return 0 if self._shutdown else 1

    def handle_message(self, message: RPCMessage) -> None:
        refusal = self._out_of_turn(message.method) if isinstance(message, RPCNotification | RPCRequest) else None
        if refusal is None:
            super().handle_message(message)
        elif isinstance(message, RPCRequest):
            self._send_response(message.id, error=refusal)

    def _out_of_turn(self, method: str) -> ResponseError | None:
        if method == EXIT:
            return None
        if self._shutdown:
            return ResponseError(ErrorCodes.InvalidRequest, "the server has been shut down")
        # pygls sets the capabilities only once `initialize` has succeeded.
        if method != INITIALIZE and not hasattr(self, "server_capabilities"):
            return ResponseError(ErrorCodes.ServerNotInitialized, "the first request must be `initialize`")
        return None
