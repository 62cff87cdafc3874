"""A page of tabs, each built when it is first shown."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QTabWidget, QWidget

from sketchdesk.gui.common.widgets import column
from sketchdesk.gui.session import Session


class LazyTabs(QTabWidget):
    def __init__(
        self, name: str, session: Session, tabs: Mapping[str, Callable[[Session], QWidget]]
    ) -> None:
        super().__init__()
        self._session, self._builders = session, list(tabs.values())
        self.tabBar().setAccessibleName(name)
        for title in tabs:
            self.addTab(QWidget(), title)
        self.currentChanged.connect(self._build)
        self._build(0)

    @Slot(int)
    def _build(self, index: int) -> None:
        holder = self.widget(index)
        if holder and holder.layout() is None:
            layout = column(self._builders[index](self._session))
            layout.setContentsMargins(0, 10, 0, 0)
            holder.setLayout(layout)
