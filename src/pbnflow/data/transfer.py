"""Getting one file over HTTP: patient with a busy server, and quick to accept a refusal."""

from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

import requests
from tenacity import RetryCallState, Retrying, retry_if_exception_type
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from pbnflow.parallel import progress

_BUSY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_LONGEST_WAIT = 120  # seconds


class TransferError(Exception):
    """The file did not come. The message says why."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after  # the seconds that the server asked to be left alone


class RefusedError(TransferError):
    """Asking again would not help."""


class NotFoundError(RefusedError):
    pass


class PassingError(TransferError):
    """The next try may succeed."""


class NoAnswerError(PassingError):
    pass


def get(
    url: str, label: str, fault_in: Callable[[bytes], str | None], timeout: float, pause: float
) -> bytes:
    """The content, once `fault_in` finds nothing wrong with it."""

    def enough(state: RetryCallState) -> bool:
        return state.attempt_number >= (2 if isinstance(_error(state), NoAnswerError) else 5)

    def wait(state: RetryCallState) -> float:
        return max(pause * 2.0 ** (state.attempt_number - 1), _error(state).retry_after)

    def attempt() -> bytes:
        data = _request(url, label, timeout)
        if fault := fault_in(data):
            raise PassingError(fault)
        return data

    passing = retry_if_exception_type(PassingError)
    return Retrying(stop=enough, wait=wait, retry=passing, reraise=True)(attempt)


def _error(state: RetryCallState) -> PassingError:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, PassingError)
    return error


def _request(url: str, label: str, timeout: float) -> bytes:
    headers = {"Accept-Encoding": "identity"}  # or a .gz file might arrive unzipped
    try:
        with requests.get(url, headers=headers, stream=True, timeout=(3.05, timeout)) as response:
            _check_status(response)
            data = bytearray()
            with progress(label, response.raw.length_remaining, unit="B", unit_scale=True) as bar:
                for chunk in response.iter_content(2**16):
                    data += chunk
                    bar.update(len(chunk))
    except (requests.ConnectionError, requests.Timeout) as error:
        raise NoAnswerError("no answer in time") from error
    except requests.RequestException as error:
        raise PassingError(f"the transfer broke off ({error})") from error
    return bytes(data)


def _check_status(response: requests.Response) -> None:
    if response.ok:
        return
    answer = f"the server answered {response.status_code} ({response.reason})"
    if response.status_code == HTTPStatus.NOT_FOUND:
        raise NotFoundError(answer)
    if (
        response.status_code < HTTPStatus.INTERNAL_SERVER_ERROR
        and response.status_code not in _BUSY
    ):
        raise RefusedError(answer)
    seconds = 0.0
    with suppress(InvalidHeader):
        seconds = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    if seconds > _LONGEST_WAIT:
        raise RefusedError(f"{answer}, and asked for a wait of {seconds / 60:.0f} minutes", seconds)
    raise PassingError(answer, seconds)
