"""The files as they would be written, and the lines that load them."""

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Generic, Keyword, Literal
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QSyntaxHighlighter, QTextCharFormat, QTextDocument
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTreeWidgetItem

from workbench.features.export.formats import FORMATS
from workbench.features.export.plans import Export, ExportedFile
from workbench.gui.theme import WIDE, colours, icon
from workbench.gui.timers import timer
from workbench.gui.widgets.basic import Caption, enable, icon_button, label, tip
from workbench.gui.widgets.layouts import Card, row, splitter
from workbench.gui.widgets.tables import TextTable

_DATA_LEXERS = {".json": "json", ".csv": "text"}
_NO_FILES = "Tick a preset to see its files."
_STATUSES = {
    "new": ("New", "It is not in the folder yet."),
    "changed": ("Stale", "The one in the folder is an older export."),
    "unchanged": ("", "The one in the folder is up to date."),
    "foreign": ("Yours", "The one in the folder was edited, or not made by this export."),
}


def code_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPixelSize(12)
    return font


class CodeView(QPlainTextEdit):
    def __init__(self, purpose: str, hint: str) -> None:
        super().__init__()
        self.setAccessibleName(purpose)
        self.setPlaceholderText(hint)
        self.setReadOnly(True)
        by_keyboard = Qt.TextInteractionFlag.TextSelectableByKeyboard
        self.setTextInteractionFlags(self.textInteractionFlags() | by_keyboard)
        self.setTabChangesFocus(True)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(code_font())
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance("    "))
        self.copy_button = icon_button("copy", f"Copy {purpose.lower()}", self._copy)
        self._confirmation = timer(self, 1500, lambda: self.copy_button.setIcon(icon("copy")), once=True)
        self._highlighter = _Highlighter(self.document())
        self._code = ""

    def show_code(self, code: str, lexer: str = "text") -> None:
        """It keeps its place, so that a value can be watched as its slider moves."""
        enable(self.copy_button, bool(code))
        if code != self._code:
            places = {bar: bar.value() for bar in (self.horizontalScrollBar(), self.verticalScrollBar())}
            self._code = code
            self._highlighter.lexer = get_lexer_by_name(lexer)
            self.setPlainText(code.rstrip("\n"))
            for bar, place in places.items():
                bar.setValue(place)

    def fit_height(self) -> None:
        """It leaves room for a scroll bar."""
        line = self.blockBoundingRect(self.document().firstBlock()).height()
        self.setFixedHeight(round(self.blockCount() * line) + 2 * WIDE)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._code)
        self.copy_button.setIcon(icon("done"))
        self._confirmation.start()


class _Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.lexer = get_lexer_by_name("text")
        shades = colours()
        inks = {Comment: shades.muted, Literal: shades.a, Generic.Subheading: shades.muted}
        inks |= {Generic.Deleted: shades.warning, Generic.Inserted: shades.good}
        self._styles = {kind: QTextCharFormat() for kind in (*inks, Keyword)}
        for kind, ink in inks.items():
            self._styles[kind].setForeground(QColor(ink))
        self._styles[Keyword].setFontWeight(QFont.Weight.Bold)

    def highlightBlock(self, text: str) -> None:
        start = 0
        for _, token, piece in self.lexer.get_tokens_unprocessed(f"{text}\n"):
            length = len(piece.encode("utf-16-le")) // 2  # Qt counts in UTF-16.
            for kind, style in self._styles.items():
                if token in kind:
                    self.setFormat(start, length, style)
            start += length


class PreviewCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self._files: tuple[ExportedFile, ...] = ()
        self._lexer = "text"
        self.table = TextTable(["File", "In the folder"], [44])
        self.table.setHeaderHidden(True)
        self.table.setAllColumnsShowFocus(True)
        self.table.setAccessibleName("Files")
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.currentItemChanged.connect(self._show_file)
        self.code = CodeView("The file", _NO_FILES)
        self._name = Caption(style="small", right=True)
        self.fill(
            row(label("Files", "heading"), self._name, self.code.copy_button),
            splitter(Qt.Orientation.Horizontal, (self.table, 190, 0), (self.code, 490, 1)),
        )

    def show_plan(self, planned: Export | None, stale: bool) -> None:
        """While there is a problem, the last good files stay, greyed."""
        self.setEnabled(not stale)
        if stale and self._files:
            return
        chosen = self._files[self._number].path.name if self._files else ""
        self._files = planned.files if planned else ()
        self._lexer = FORMATS[planned.target.format].lexer if planned else "text"
        names = [file.path.name for file in self._files]
        self.table.blockSignals(True)
        while self.table.topLevelItemCount() > len(names):
            self.table.takeTopLevelItem(0)
        while self.table.topLevelItemCount() < len(names):
            self.table.addTopLevelItem(self.table.new_row(""))
        for number, file in enumerate(self._files):
            item = self.table.topLevelItem(number)
            assert item is not None
            _describe(item, file)
            if file.path.name == chosen or number == 0:
                self.table.setCurrentItem(item)
        self.table.blockSignals(False)
        self.table.setVisible(bool(names))
        self.code.setPlaceholderText("The files will show here." if stale else _NO_FILES)
        self._show_file(rewind=chosen not in names)

    @property
    def _number(self) -> int:
        return self.table.currentIndex().row()

    def _show_file(self, *_: object, rewind: bool = True) -> None:
        file = self._files[self._number] if self._files else None
        self._name.setText(file.path.name if file else "")
        if rewind:
            self.code.show_code("")
        if file:
            self.code.show_code(file.text, _DATA_LEXERS.get(file.path.suffix, self._lexer))


def _describe(item: QTreeWidgetItem, file: ExportedFile) -> None:
    word, meaning = _STATUSES[file.status] if file.path.is_absolute() else ("", "")
    item.setText(0, file.path.name)
    item.setText(1, word)
    item.setForeground(1, QColor(colours().warning if file.status == "foreign" else colours().muted))
    for number in range(2):
        item.setToolTip(number, tip(str(file.path), meaning))


class LoadingCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self._title = Caption("To load it", "heading")
        self.code = CodeView("These lines", "The lines that load the files will show here.")
        self.fill(row(self._title, self.code.copy_button), self.code)

    def show_plan(self, planned: Export | None, stale: bool) -> None:
        self.setEnabled(not stale)
        if planned:
            format = FORMATS[planned.target.format]
            self._title.setText(f"To load it in {format.title}".removesuffix(" in JSON"))
            self.code.show_code(planned.loading, format.lexer)
        elif not stale:
            self.code.show_code("")
        self.code.fit_height()
