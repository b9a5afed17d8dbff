package outline

import (
	"slices"
	"strings"
	"unicode"
)

const (
	mostPassing    = 3
	longestPassing = 200
	// distinctLetters is the length from which a text is not found within another by chance.
	distinctLetters = 16
)

// Passing returns a report's lines for messages that showed between two snapshots, and are in neither.
// A message has a line for each of its blocks. Numbers are ignored, so the steps of a counter are no messages.
func Passing(messages []string, before, after *Snapshot) (lines []string) {
	if len(messages) == 0 {
		return nil
	}
	shown := shownWords(before, after)
	for _, message := range messages {
		blocks := strings.Split(message, "\n")
		if isProgress(message) || !slices.ContainsFunc(blocks, shown.lacks) {
			continue
		}
		line := "> Shown and gone again: " + Quote(Shorten(strings.Join(strings.Fields(message), " "), longestPassing))
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines[max(len(lines)-mostPassing, 0):]
}

// isProgress reports whether a message only says that work is under way, as "Saving…" does.
func isProgress(message string) bool {
	const mostWords = 4
	trailsOff := strings.HasSuffix(message, "…") || strings.HasSuffix(message, "...")
	return trailsOff && len(strings.Fields(message)) <= mostWords || lettersOf(message) == "loading"
}

// words holds the letters of each line of some snapshots, and of each name, text and cell in them, between line breaks.
type words string

func shownWords(snapshots ...*Snapshot) words {
	var all strings.Builder
	for _, s := range snapshots {
		if s == nil {
			continue
		}
		for _, line := range s.Lines {
			all.WriteString("\n" + lettersOf(line.plain()) + "\n")
			for part := range strings.FieldsFuncSeq(line.Text, func(r rune) bool { return strings.ContainsRune(`"[]|`, r) }) {
				all.WriteString(lettersOf(part) + "\n")
			}
		}
	}
	return words(all.String())
}

func (w words) lacks(text string) bool {
	letters := lettersOf(text)
	if len(letters) >= distinctLetters {
		return !strings.Contains(string(w), letters)
	}
	return letters != "" && !strings.Contains(string(w), "\n"+letters+"\n")
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
