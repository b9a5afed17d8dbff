package budget

import (
	"strings"
	"unicode/utf8"
)

const ellipsis = "..."

// PageText returns up to limit bytes of text from the byte offset, and the
// offset of the rest, which is 0 at the end. It never splits a character, and
// returns at least one so that paging always advances.
func PageText(text string, offset, limit int) (page string, next int) {
	start := runeStart(text, max(offset, 0))
	rest := text[start:]
	_, first := utf8.DecodeRuneInString(rest)
	page = rest[:max(runeStart(rest, max(limit, 0)), first)]
	if len(page) == len(rest) {
		return page, 0
	}
	return page, start + len(page)
}

// PageChars is PageText with a limit in characters. The offsets still count bytes.
func PageChars(text string, offset, chars int) (part string, next int) {
	rest, _ := PageText(text, offset, len(text))
	for size := range rest {
		if chars--; chars < 0 {
			return PageText(text, offset, size)
		}
	}
	return rest, 0
}

// PageLines is PageText that ends a page after a whole line where one fits.
func PageLines(text string, offset, limit int) (page string, next int) {
	page, next = PageText(text, offset, limit)
	if end := strings.LastIndexByte(page, '\n') + 1; next > 0 && end > 0 {
		return page[:end], next - (len(page) - end)
	}
	return page, next
}

// PageList returns up to limit items from offset, and the offset of the rest,
// which is 0 at the end. It returns at least one so that paging always advances.
func PageList[T any](items []T, offset, limit int) (page []T, next int) {
	start := min(max(offset, 0), len(items))
	end := start + min(max(limit, 1), len(items)-start)
	if end < len(items) {
		next = end
	}
	return items[start:end], next
}

// Label shortens text to limit characters, the last three being "..." if it was cut.
func Label(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	if limit <= len(ellipsis) {
		return ellipsis[:max(limit, 0)]
	}
	end := 0
	for range limit - len(ellipsis) {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return text[:end] + ellipsis
}

// runeStart returns the start of the character that holds byte i, or the end of text.
func runeStart(text string, i int) int {
	if i >= len(text) {
		return len(text)
	}
	for start := i; start >= 0 && start > i-utf8.UTFMax; start-- {
		if _, size := utf8.DecodeRuneInString(text[start:]); start+size > i && utf8.RuneStart(text[start]) {
			return start
		}
	}
	return i
}
