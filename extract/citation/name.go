package citation

import (
	"slices"
	"strings"
	"unicode"
)

// Name is a CSL name. Organisations, and names that cannot be split with confidence, are literal.
type Name struct {
	Family  string `json:"family,omitempty"`
	Given   string `json:"given,omitempty"`
	Suffix  string `json:"suffix,omitempty"`
	Literal string `json:"literal,omitempty"`
}

// Lists of words in lower case, with a space on both sides of each.
const (
	organisationWords = " agency associated association board bureau center centre collaboration college commission committee company" +
		" consortium corp corporation council daily department desk editorial editors foundation gazette gmbh group inc institut institute" +
		" journal lab laboratory labs library llc ltd magazine media ministry museum network news newsroom of office organisation" +
		" organization press project redacción redaktion redazione rédaction service society staff team the times trust universidad" +
		" university universität université "
	particles    = " al bin da das de del della den der di do dos du el la le ten ter van von zu "
	suffixes     = " jr sr ii iii iv "
	placeholders = " admin administrator author n/a none null owner undefined unknown user "
)

func among(list, word string) bool {
	return strings.Contains(list, " "+strings.ToLower(strings.Trim(word, ".,"))+" ")
}

func isParticle(word string) bool { return among(particles, word) && unicode.IsLower([]rune(word)[0]) }

func isOrganisation(name string) bool {
	return slices.ContainsFunc(strings.Fields(name), func(word string) bool { return among(organisationWords, word) })
}

func isAddress(text string) bool {
	return !strings.Contains(text, " ") && (strings.Contains(text, "://") || strings.HasPrefix(text, "/") || strings.HasPrefix(text, "#"))
}

// parseNames reads bylines, each of one name or several.
func parseNames(bylines ...string) []Name {
	var names []Name
	for _, byline := range bylines {
		byline = strings.TrimPrefix(strings.TrimPrefix(byline, "By "), "by ")
		for part := range strings.SplitSeq(byline, ";") {
			for _, name := range splitByline(strings.TrimSpace(part)) {
				if isName(name) {
					names = append(names, parseName(name))
				}
			}
		}
	}
	return distinct(names)
}

// isName rules out profile links, handles, mail addresses and the names of default accounts.
func isName(text string) bool {
	isPath := !strings.Contains(text, " ") && strings.ContainsAny(text, "/#")
	isLink := isPath || strings.Contains(text, "://") || strings.HasPrefix(text, "www.")
	return strings.ContainsFunc(text, unicode.IsLetter) && !isLink && !strings.ContainsAny(text, "@{<") && !among(placeholders, text)
}

// splitByline parts "Ann Vole, Bo Wren and Cy Newt", but neither "Vole, Ann" nor "Vole and Sons".
func splitByline(byline string) []string {
	parts := strings.Split(strings.NewReplacer(", and ", ",", " and ", ",", " & ", ",", " und ", ",", " et ", ",").Replace(byline), ",")
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
		words := strings.Fields(part)
		if len(words) < 2 || isOrganisation(part) || isParticle(words[0]) || strings.HasSuffix(part, ".") {
			return []string{byline}
		}
	}
	return parts
}

func parseName(text string) Name {
	whole := Name{Literal: text}
	// In these scripts the family name comes first, if a space marks it at all.
	familyFirst := strings.ContainsFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana)
	})
	if isOrganisation(text) || strings.ContainsAny(text, "0123456789&()|/") || strings.Contains(text, " and ") {
		return whole
	}
	var name Name
	if at := strings.LastIndexByte(text, ' '); at > 0 && among(suffixes, text[at+1:]) {
		text, name.Suffix = strings.TrimRight(text[:at], ", "), text[at+1:]
	}
	if family, given, found := strings.Cut(text, ","); found {
		name.Family, name.Given = strings.TrimSpace(family), strings.TrimSpace(given)
		if name.Family == "" || strings.Contains(given, ",") {
			return whole
		}
		return name
	}
	words := strings.Fields(text)
	if len(words) < 2 || familyFirst {
		return whole
	}
	start := len(words) - 1
	if last := words[start]; len(last) <= 2 && last == strings.ToUpper(last) { // "Vole AB", as indexes write it
		name.Family, name.Given = strings.Join(words[:start], " "), last
		return name
	}
	for start > 1 && among(particles, words[start-1]) {
		start--
	}
	if start > 3 {
		return whole
	}
	name.Given, name.Family = strings.Join(words[:start], " "), strings.Join(words[start:], " ")
	return name
}

func distinct(names []Name) []Name {
	seen := map[Name]bool{}
	return slices.DeleteFunc(names, func(name Name) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}
