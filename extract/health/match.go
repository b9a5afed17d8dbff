package health

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skiff/skiff/extract/internal/dom"
)

// phrases are written as fold leaves text.
type phrases []string

func fold(text string) string {
	return strings.ReplaceAll(strings.ToLower(dom.Squeeze(text)), "’", "'")
}

// among reports whether word is in a list that is parted by spaces.
func among(list, word string) bool {
	for from := 0; word != ""; {
		at := strings.Index(list[from:], word)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = end
	}
	return false
}

// foundIn returns the first phrase that text holds as whole words, or "".
func (p phrases) foundIn(text string) string {
	for _, phrase := range p {
		if before, after, found := strings.Cut(text, phrase); found {
			previous, _ := utf8.DecodeLastRuneInString(before)
			next, _ := utf8.DecodeRuneInString(after)
			if first, _ := utf8.DecodeRuneInString(phrase); isDense(first) || !unicode.IsLetter(previous) && !unicode.IsLetter(next) {
				return phrase
			}
		}
	}
	return ""
}

// start reports whether text opens with one of the phrases.
func (p phrases) start(text string) bool {
	phrase := p.foundIn(text)
	return phrase != "" && strings.HasPrefix(text, phrase)
}

var toBars = strings.NewReplacer(" - ", "|", "–", "|", "—", "|", "·", "|", "｜", "|", " :: ", "|", " / ", "|")

// makeUp returns the phrase that is a whole clause of headline, or "". So "Oops! Page not
// found | Shop" has one, but neither "Fixing page not found" nor "404: a history" does.
func (p phrases) makeUp(headline string) string {
	for section := range strings.SplitSeq(toBars.Replace(headline), "|") {
		clauses := strings.FieldsFunc(section, func(r rune) bool { return strings.ContainsRune(".,:!?…()¡¿。、，：！？（）", r) })
		phrase := ""
		for _, clause := range clauses {
			clause = strings.TrimSpace(clause)
			_, afterCode, _ := strings.Cut(clause, " ")
			switch {
			case slices.Contains(p, clause):
				phrase = clause
			case isFiller(strings.TrimSuffix(clause, " "+afterCode)) && slices.Contains(p, afterCode):
				phrase = afterCode
			case !isFiller(clause):
				clauses = nil
			}
		}
		if phrase != "" && clauses != nil {
			return phrase
		}
	}
	return ""
}

// isFiller recognises an apology or a status code.
func isFiller(clause string) bool {
	const fillers = "oops ooops whoops oups ups hoppla uh oh uh-oh sorry we're désolé " +
		"error fehler erreur errore erro http please 抱歉 申し訳ありません"
	for word := range strings.FieldsSeq(clause) {
		isCode := len(word) == 3 && strings.Trim(word, "0123456789") == ""
		if !isCode && !among(fillers, word) {
			return false
		}
	}
	return true
}

// withoutQuotes drops quoted words, which a page mentions and does not say.
func withoutQuotes(text string) string {
	quoting := false
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`"“”„«»「」『』`, r) {
			quoting = !quoting
			return ' '
		}
		if quoting {
			return -1
		}
		return r
	}, text)
}
