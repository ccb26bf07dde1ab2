"""Runs an operation's Python script as __main__ and reports how it ended."""

from __future__ import annotations

import runpy
import sys
import traceback

from cloudify import ctx
from cloudify.channel import call
from cloudify.exceptions import NonRecoverableError, RecoverableError


def main() -> int:
    del sys.argv[0]
    script = sys.argv[0]
    try:
        runpy.run_path(script, run_name="__main__")
    except NonRecoverableError as error:
        call("abort_operation", str(error))
    except RecoverableError as error:
        call("retry_operation", str(error), error.retry_after)
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != script:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        return 1
    finally:
        ctx.save()
    return 0


if __name__ == "__main__":
    sys.exit(main())
