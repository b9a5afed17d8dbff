package folder

import (
	"net/url"
	"path"
	"strings"
)

// relink replaces the target of each link to a web address for which local returns another. Code stays as it is.
func relink(markdown string, local func(url string) string) string {
	var out strings.Builder
	out.Grow(len(markdown))
	copied := 0
	for at := 0; at < len(markdown); {
		skipped := strings.IndexAny(markdown[at:], "\\`]")
		if skipped < 0 {
			break
		}
		switch at += skipped; markdown[at] {
		case '\\':
			at += 2
		case '`':
			at += codeLength(markdown[at:])
		default:
			at++
			target, length := destination(markdown[at:])
			if length == 0 {
				continue
			}
			if replacement := local(target); replacement != "" {
				out.WriteString(markdown[copied : at+1])
				out.WriteString(replacement)
				copied = at + 1 + length
			}
			at += length
		}
	}
	out.WriteString(markdown[copied:])
	return out.String()
}

// codeLength returns the length of the span or fenced block that text starts with, or of its backticks if nothing closes it.
func codeLength(text string) int {
	opening := backticks(text)
	for at := opening; ; {
		next := strings.IndexByte(text[at:], '`')
		if next < 0 {
			return opening
		}
		run := backticks(text[at+next:])
		if at += next + run; run == opening {
			return at
		}
	}
}

func backticks(text string) int { return len(text) - len(strings.TrimLeft(text, "`")) }

var unescaper = strings.NewReplacer(`\\`, `\`, `\<`, "<", `\>`, ">", `\|`, "|")

// destination reads the web address after the parenthesis that text starts with, and returns its length as it is written.
func destination(text string) (address string, length int) {
	bracketed := strings.HasPrefix(text, "(<http")
	if !bracketed && !strings.HasPrefix(text, "(http") {
		return "", 0
	}
	open := 0
	for at := 1; at < len(text) && text[at] != '\n'; at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case bracketed && c == '>':
			return unescaper.Replace(text[2:at]), at
		case bracketed:
		case c == ' ' || c == ')' && open == 0:
			return unescaper.Replace(text[1:at]), at - 1
		case c == '(':
			open++
		case c == ')':
			open--
		}
	}
	return "", 0
}

// relative returns the target of a link from one file to another, or to a fragment in it.
func relative(from, to, fragment string) string {
	fragment = unsafeInTarget.Replace(fragment)
	if from == to && fragment != "" {
		return fragment
	}
	dir, up := path.Dir(from), 0
	for ; dir != "." && !strings.HasPrefix(to, dir+"/"); dir = path.Dir(dir) {
		up++
	}
	escaped := (&url.URL{Path: strings.TrimPrefix(to, dir+"/")}).EscapedPath()
	return strings.Repeat("../", up) + unsafeInTarget.Replace(escaped) + fragment
}

var unsafeInTarget = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", "|", "%7C", `\`, "%5C", "&", "%26")
