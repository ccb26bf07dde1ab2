"""The host's half of go-plugin's AutoMTLS.

The plugin's certificate is on the curve P-521, which BoringSSL, and so the grpcio of PyPI, has
been known to refuse. So Python's ssl module speaks TLS, and grpcio talks to a relay.
"""

import asyncio
import contextlib
import secrets
import socket
import ssl
import threading
from datetime import datetime, timedelta, timezone
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

HOST_NAME = "localhost"


def new_identity(folder: Path) -> tuple[ssl.SSLContext, str]:
    """Returns a context with a new key, which trusts nobody yet, and the key's certificate."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(timezone.utc)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, HOST_NAME)])
    valid = (now - timedelta(hours=1), now + timedelta(hours=1))
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *valid)
    certificate = builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)

    # The ssl module takes a key only from a file.
    password, file = secrets.token_hex().encode(), folder / "identity.pem"
    encryption = serialization.BestAvailableEncryption(password)
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption
    )
    file.write_bytes(certificate + pem)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_cert_chain(file, password=password)
    context.set_alpn_protocols(["h2"])
    return context, certificate.decode()


def relay(near: socket.socket, far: socket.socket, context: ssl.SSLContext) -> None:
    """Carries a plain connection over TLS, in the background, until either end closes."""

    async def copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while data := await reader.read(1 << 16):
                writer.write(data)
                await writer.drain()

    async def carry() -> None:
        # A failure shows as the failure of the call that needed the connection.
        with contextlib.suppress(OSError), near, far:
            secure = await asyncio.open_connection(sock=far, ssl=context, server_hostname=HOST_NAME)
            plain = await asyncio.open_connection(sock=near)
            await asyncio.gather(copy(plain[0], secure[1]), copy(secure[0], plain[1]))

    threading.Thread(target=lambda: asyncio.run(carry()), daemon=True).start()
