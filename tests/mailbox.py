import email
import email.policy
import re

from aiosmtpd.controller import Controller

from ops.stack.sockets import free_port


class Mailbox:
    """A real SMTP server on loopback."""

    def __init__(self):
        self.port, self.messages, self.answer = free_port(), [], "250 OK"
        self.greylist = set()

    def __enter__(self):
        self.server = Controller(self, "127.0.0.1", self.port, ready_timeout=60)
        self.server.start()
        return self

    def __exit__(self, *details):
        self.server.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return "450 Greylisted" if address in self.greylist else "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.answer.startswith("250"):
            self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return self.answer

    def take_link(self):
        [message], self.messages = self.messages, []
        return re.search(r"https?://\S+", message.get_content())[0]
