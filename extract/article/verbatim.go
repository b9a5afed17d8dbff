package article

import (
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A token stands in the converter's input for what it must not alter. Its ends are noncharacters, which no text needs.
const (
	tokenStart = "\ufdd0"
	tokenEnd   = "\ufdd1"
)

// A passage is code, or a mark such as the ^ of a power. The converter would escape
// a mark, and it trims the lines of code and leaves them outside a quotation.
type passage struct {
	text, language string
	isCode, inCell bool
}

type passages []passage

// setAside replaces each passage under root by a token.
func setAside(root *goquery.Selection) (kept passages) {
	for n := range root.Nodes[0].Descendants() {
		n.Data = withoutTokens(n.Data)
		for i := range n.Attr {
			n.Attr[i].Val = withoutTokens(n.Attr[i].Val)
		}
	}
	// The converter leaves a bar in code as it is, where it would end the cell.
	rename(root.Find("td,th").Find("code,kbd,samp,tt").Filter(`:contains("|")`).Not("pre *"), atom.Pre)
	for _, found := range root.Find("pre,data[data-skiff=verbatim]").EachIter() {
		p := passage{text: found.Text(), isCode: found.Is("pre"), inCell: found.Closest("td,th").Length() > 0}
		p.language = found.AttrOr("data-skiff-language", "")
		token := textNode(tokenStart + strconv.Itoa(len(kept)) + tokenEnd)
		if p.isCode && !p.inCell {
			// A fence can be no part of a link, a heading or emphasis.
			rename(found.ParentsFiltered("a,b,strong,i,em,code,span,tt,h1,h2,h3,h4,h5,h6"), atom.Div)
			paragraph := &html.Node{Type: html.ElementNode, Data: "p", DataAtom: atom.P}
			paragraph.AppendChild(token)
			token = paragraph
		}
		found.ReplaceWithNodes(token)
		kept = append(kept, p)
	}
	return kept
}

func withoutTokens(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, tokenStart, ""), tokenEnd, "")
}

// putBack replaces each token in markdown by its passage.
func (kept passages) putBack(markdown string) string {
	var out strings.Builder
	for line := range strings.Lines(markdown) {
		for {
			before, rest, found := strings.Cut(line, tokenStart)
			out.WriteString(before)
			if !found {
				break
			}
			number, after, _ := strings.Cut(rest, tokenEnd)
			index, _ := strconv.Atoi(number) // setAside wrote it
			out.WriteString(kept[index].markdown(before))
			line = after
		}
	}
	return out.String()
}

// markdown returns p as it is written after start, on that line.
func (p passage) markdown(start string) string {
	if !p.isCode && !p.inCell {
		return p.text
	}
	if !p.isCode {
		return strings.ReplaceAll(p.text, "|", `\|`)
	}
	lines := codeLines(p.text)
	if p.inCell {
		return codeInCell(lines)
	}
	// Each line stays within the quotations and list items that the first is in.
	margin := strings.Map(func(r rune) rune {
		if r == '>' {
			return r
		}
		return ' '
	}, start)
	fence := strings.Repeat("`", max(3, longestBacktickRun(p.text)+1))
	for i, line := range lines {
		lines[i] = strings.TrimRight(margin+line, " ")
	}
	return fence + p.language + "\n" + strings.Join(lines, "\n") + "\n" + margin + fence
}

func codeLines(code string) []string {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(code, "\r", ""), " \t\n"), "\n")
	for len(lines) > 1 && strings.TrimSpace(lines[0]) == "" {
		lines = lines[1:]
	}
	return lines
}

// codeInCell writes a span for each line, as a table's cell cannot hold a fence.
func codeInCell(lines []string) string {
	for i, line := range lines {
		if lines[i] = strings.TrimRight(line, " \t"); lines[i] == "" {
			continue
		}
		ticks := strings.Repeat("`", longestBacktickRun(line)+1)
		if len(ticks) > 1 {
			lines[i] = " " + lines[i] + " " // which CommonMark takes off again
		}
		lines[i] = ticks + strings.ReplaceAll(lines[i], "|", `\|`) + ticks
	}
	return strings.Join(lines, "<br>")
}

func longestBacktickRun(text string) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}
