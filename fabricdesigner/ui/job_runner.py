"""Runs long jobs in a worker process of their own, so that an edit never cancels them."""

import gc
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from fabricdesigner.basics.memory import collector_paused
from fabricdesigner.basics.notes import give_note
from fabricdesigner.jobs.calls import call_of, result_of
from fabricdesigner.jobs.messages import (
    Call,
    Cancelled,
    Failed,
    Progressed,
    Reply,
    Request,
    Returned,
)
from fabricdesigner.model.design import Design
from fabricdesigner.ui.state.background import Background
from fabricdesigner.ui.widgets import prompts
from fabricdesigner.ui.widgets.basic import ProgressStrip

_GRACE_MS = 1500  # for a cancelled job to stop by itself
_IDLE_MS = 60_000  # then the process ends, which gives back its memory
_BREATH_MS = 5
_LARGE_RESULT, _LARGE_CALL = 200_000, 1_000_000  # bytes
_MOST_AT_ONCE = 300  # devices


def is_large(design: Design) -> bool:
    """Tell whether wiring or updating a design takes so long that it must run as a job."""
    return len(design.devices) > _MOST_AT_ONCE


class Job(QObject):
    """One queued or running job. It signals `done`, `failed` or `cancelled`, and then `ended`."""

    progressed = Signal(float, str)
    done = Signal(object)  # what the function returned
    failed = Signal(str)
    cancelled = Signal()
    ended = Signal()

    def __init__(
        self, jobs: "Jobs", title: str, function: Callable[..., object], call: Call, quiet: bool
    ) -> None:
        super().__init__()
        self.title, self.function, self.call, self.quiet = title, function, call, quiet
        self.unwanted = False
        self.is_refresh = False
        self._jobs = jobs

    def cancel(self) -> None:
        """Stop the job, so that `done` is never signalled. It does nothing once the job ended."""
        self._jobs.cancel(self)


class Jobs(QObject):
    """A queue of jobs that run one after another in one worker process."""

    started = Signal(object)  # a Job

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._queue: deque[Job] = deque()  # the first is running
        self._refresh_notes: dict[Callable[..., object], list[str]] = {}  # of each one's last run
        self._background = Background(self)
        self._background.replied.connect(self._take)
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self._stop_by_force)
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle.timeout.connect(self.release)

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    def run(
        self, title: str, function: Callable[..., object], *arguments: object, quiet: bool = False
    ) -> Job:
        """Call `function(*arguments)` in the process, once the jobs before it have ended.

        The function is at the top level of a module that does not import Qt. Its parameters and
        result are annotated with types that msgspec can carry (structs, named tuples, Designs,
        bytes, containers), or Path. A parameter named `progress` is not among the arguments: it
        gets a `(fraction, text)` callback, which raises when the user cancels.

        The status bar shows progress and Cancel. A failure opens a message box, unless `quiet`.
        """
        job = Job(self, title, function, call_of(function, arguments), quiet)
        self._queue.append(job)
        if len(self._queue) == 1:
            self._start()
        return job

    def refresh(self, title: str, function: Callable[..., object], *arguments: object) -> Job:
        """Run a quiet job that the window repeats by itself, as a panel does after each edit.

        The notes that its last run gave are not given again.
        """
        job = self.run(title, function, *arguments, quiet=True)
        job.is_refresh = True
        return job

    def cancel(self, job: Job) -> None:
        if job not in self._queue or job.unwanted:
            return
        job.unwanted = True
        if job is self._queue[0]:
            self._background.worker.cancel()
            self._grace.start()
        else:
            self._queue.remove(job)
            job.cancelled.emit()
            job.ended.emit()

    def may_abandon(self) -> bool:
        """Ask whether the window may close, if a job that the user started is unfinished."""
        loud = [job for job in self._queue if not job.quiet and not job.unwanted]
        question = f"“{loud[0].title}” has not finished. Stop it and close?" if loud else ""
        return not loud or bool(prompts.ask(self._window, "Still working", question, ["Stop it"]))

    def release(self) -> None:
        """End the process if it is idle, which gives back the memory that a large job took."""
        self._background.worker.release()

    def close(self) -> None:
        self._queue.clear()
        self._grace.stop()
        self._background.close()

    def _start(self) -> None:
        self._idle.stop()
        self._background.submit(self._queue[0].call)
        self.started.emit(self._queue[0])

    def _stop_by_force(self) -> None:
        self._background.close()
        self._take(self._queue[0].call, Cancelled())

    def _take(self, request: Request, reply: Reply) -> None:
        if not self._queue or request is not self._queue[0].call:
            return
        job = self._queue[0]
        if isinstance(reply, Progressed):
            job.progressed.emit(reply.fraction, reply.text)
            return
        result = None
        if isinstance(reply, Returned) and not job.unwanted:
            with collector_paused():  # a large design would start it again and again
                result = result_of(job.function, reply)
                # A small result about a large design also takes long to show.
                is_about_much = sum(map(len, job.call.arguments)) > _LARGE_CALL
                if is_about_much or len(reply.result) > _LARGE_RESULT:
                    gc.freeze()  # see Background._poll
                    # Reading and showing it in one turn would add up to a visible pause.
                    QTimer.singleShot(
                        _BREATH_MS, self, lambda: self._end_unseen(job, reply, result)
                    )
                    return
        self._end(job, reply, result)

    def _end_unseen(self, job: Job, reply: Reply, result: object) -> None:
        """Hand over a large result, and leave its painting to a later turn of the event loop."""
        window = self._window
        window.setUpdatesEnabled(False)
        # The timer is started first, so that a question that the result leads to is painted.
        QTimer.singleShot(_BREATH_MS, window, lambda: window.setUpdatesEnabled(True))
        self._end(job, reply, result)

    def _end(self, job: Job, reply: Reply, result: object) -> None:
        if job not in self._queue:
            return
        self._grace.stop()
        self._queue.popleft()
        if self._queue:
            self._start()
        else:
            self._idle.start()
        try:
            self._tell(job, reply, result)
        finally:
            job.ended.emit()

    def _give_notes(self, job: Job, notes: list[str]) -> None:
        given = []
        if job.is_refresh:
            given = self._refresh_notes.get(job.function, [])
            self._refresh_notes[job.function] = notes
        for note in notes:
            if note not in given:
                give_note(note)

    def _tell(self, job: Job, reply: Reply, result: object) -> None:
        if isinstance(reply, Returned | Failed) and not job.unwanted:
            self._give_notes(job, list(reply.notes))
        if isinstance(reply, Returned) and not job.unwanted:
            job.done.emit(result)
        elif isinstance(reply, Failed) and not job.unwanted:
            job.failed.emit(reply.message)
            if not job.quiet:
                prompts.show_error(self._window, job.title, reply.message)
        else:
            job.cancelled.emit()


class JobBar(ProgressStrip):
    """The running job's progress, for the status bar or a dialog."""

    def __init__(self, jobs: Jobs | None = None) -> None:
        super().__init__(self._cancel)
        self.job: Job | None = None
        self.hide()
        if jobs:
            jobs.started.connect(self.follow)

    def follow(self, job: Job) -> None:
        self.job = job
        self.report(0, job.title)
        job.progressed.connect(self.report)
        job.ended.connect(self._end)
        self.show()

    def _cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def _end(self) -> None:
        if self.sender() is self.job:
            self.job = None
            self.hide()
