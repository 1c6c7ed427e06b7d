"""A speech-to-text server that speaks the Wyoming protocol, as Home Assistant's do."""

import asyncio
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

import textcomp
from textcomp import TextcompError, UsageError
from textcomp.errors import require
from textcomp.speech import Recogniser
from textcomp.speech.audio import RATE, pcm
from textcomp.speech.engines import Listening, Transcribe

CHUNK = 2048  # bytes
SECONDS_TO_DESCRIBE, SECONDS_TO_TRANSCRIBE = 10, 300


@textcomp.hookimpl
def register_recognisers(register: textcomp.Register) -> None:
    summary = "A Wyoming server, as in wyoming:HOST:PORT (the extra `speech`)"
    register(Recogniser("wyoming", summary, load=load))


def load(address: str, listening: Listening) -> Transcribe:
    require("wyoming", extra="speech", purpose="a Wyoming server")
    from wyoming import asr, audio, info

    uri = address if "://" in address else f"tcp://{address.lstrip('/')}"
    if not (uri.startswith("unix://") or uri.rpartition(":")[2].isdecimal()):
        raise UsageError("name the server and its port, as in --recogniser wyoming:HOST:10300.")
    described = _ask(uri, [info.Describe()], "info", SECONDS_TO_DESCRIBE)
    if not described.get("asr"):
        raise TextcompError(f"the server at {uri} does no speech to text. Check the port.")
    listening.depends_on(json.dumps(described["asr"], sort_keys=True))

    def transcribe(samples: np.ndarray) -> str:
        sound = pcm(samples)
        chunks = (sound[at : at + CHUNK] for at in range(0, len(sound), CHUNK))
        request = [
            asr.Transcribe(language=listening.language.partition("-")[0]),
            audio.AudioStart(RATE, 2, 1),
            *(audio.AudioChunk(RATE, 2, 1, chunk) for chunk in chunks),
            audio.AudioStop(),
        ]
        return _ask(uri, request, "transcript", SECONDS_TO_TRANSCRIBE).get("text") or ""

    return transcribe


def _ask(uri: str, messages: Sequence[Any], wanted: str, seconds: float) -> dict[str, Any]:
    """Send messages, and return the data of the first answer of the `wanted` type."""
    from concurrent.futures import ThreadPoolExecutor

    from wyoming.client import AsyncClient

    async def converse() -> dict[str, Any]:
        async with asyncio.timeout(seconds), AsyncClient.from_uri(uri) as client:
            for message in messages:
                await client.write_event(message.event())
            while (event := await client.read_event()) and event.type not in (wanted, "error"):
                pass
        if event and event.type == wanted:
            return event.data
        raise ConnectionError(event.data.get("text") if event else "it closed the connection")

    try:
        with ThreadPoolExecutor(1) as thread:  # a notebook has an event loop of its own
            return thread.submit(asyncio.run, converse()).result()
    except (OSError, EOFError, ValueError, OverflowError) as error:
        raise TextcompError(
            f"no {wanted} came from a Wyoming server at {uri} ({str(error) or 'timed out'}). "
            "Check the address, and the server's log."
        ) from error
