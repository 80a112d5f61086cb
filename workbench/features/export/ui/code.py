"""Code to read and copy."""

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Literal
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QSyntaxHighlighter, QTextCharFormat, QTextDocument
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QToolButton

from workbench.gui.theme import WIDE, colours, icon
from workbench.gui.timers import timer
from workbench.gui.widgets import enable, icon_button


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
        self.setTextInteractionFlags(
            self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setTabChangesFocus(True)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(code_font())
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance("    "))
        self.copy_button: QToolButton = icon_button("copy", f"Copy {purpose.lower()}", self._copy)
        self._confirmation = timer(self, 1500, lambda: self.copy_button.setIcon(icon("copy")), once=True)
        self._colouring, self._code = _Colouring(self.document()), ""

    def show_code(self, code: str, language: str = "text") -> None:
        """It keeps its place, so that a value can be watched as its slider moves."""
        enable(self.copy_button, bool(code))
        if code != self._code:
            places = {bar: bar.value() for bar in (self.horizontalScrollBar(), self.verticalScrollBar())}
            self._code, self._colouring.lexer = code, get_lexer_by_name(language)
            self.setPlainText(code.rstrip("\n"))
            for bar, place in places.items():
                bar.setValue(place)

    def fit_height(self) -> None:
        """With room for a scroll bar."""
        line = self.blockBoundingRect(self.document().firstBlock()).height()
        self.setFixedHeight(round(self.blockCount() * line) + 2 * WIDE)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._code)
        self.copy_button.setIcon(icon("done"))
        self._confirmation.start()


class _Colouring(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.lexer = get_lexer_by_name("text")
        self._styles = {kind: QTextCharFormat() for kind in (Comment, Literal, Keyword)}
        self._styles[Comment].setForeground(QColor(colours().muted))
        self._styles[Literal].setForeground(QColor(colours().a))
        self._styles[Keyword].setFontWeight(QFont.Weight.Bold)

    def highlightBlock(self, text: str) -> None:
        start = 0
        for _, token, piece in self.lexer.get_tokens_unprocessed(f"{text}\n"):
            length = len(piece.encode("utf-16-le")) // 2  # as Qt counts
            for kind, style in self._styles.items():
                if token in kind:
                    self.setFormat(start, length, style)
            start += length
