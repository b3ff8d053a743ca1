"""The Jupyter server's connection to a kernel, made to pass on a widget's updates at once."""

from __future__ import annotations

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    def connect(self) -> Any:
        # An update is several small messages. By default TCP holds back all but the first until the browser
        # acknowledges it, which it may put off for 40 ms.
        self.websocket_handler.set_nodelay(True)
        return super().connect()
