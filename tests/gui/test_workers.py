"""Qt holds a signal lock while it deletes an object, and may wait for the interpreter meanwhile.
Work that takes such a lock on a worker, with the interpreter held, freezes the window for good."""

import subprocess
import sys

# The work runs inside the lock. The objects are enough to hold each of Qt's 131 locks in turn.
UNDER_EVERY_LOCK = """
import sys
import numpy as np
import shiboken6
from PySide6.QtCore import SIGNAL, SLOT, QMimeData, QObject, QTimer
from PySide6.QtWidgets import QApplication
from sketchdesk import Workspace
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.editor.viewport import pyramid
from sketchdesk.gui.search.incoming import from_picture
from sketchdesk.gui.session import Session

app, mime, sizes = QApplication([]), QMimeData(), []
thumbnails = Session(Workspace(sys.argv[1])).thumbnails
mime.setImageData(to_image(np.zeros((8, 8), np.uint8)))
paste = from_picture(mime)

class Sender(QObject):
    def disconnectNotify(self, signal):
        levels = pyramid(np.zeros((402, 402), np.uint8))
        sizes.append((thumbnails.read([1])[1].width(), levels[-1].width(), len(paste())))

sender, receivers = Sender(), [QTimer() for _ in range(1000)]
for receiver in receivers:
    QObject.connect(sender, SIGNAL("objectNameChanged(QString)"), receiver, SLOT("stop()"))
for receiver in receivers:
    shiboken6.delete(receiver)
print(len(sizes), *set(sizes))
"""


def test_the_workers_picture_work_takes_none_of_qts_signal_locks(workspace):
    command = [sys.executable, "-c", UNDER_EVERY_LOCK, workspace.folder]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert ended.stdout.strip() == "1000 (136, 201, 1)", ended.stderr
