package crawl

import (
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skiff/skiff/tools/crawl/spill"
)

// rememberedLines is the size of the table of lines. A line that loses its slot is new again, which cuts nothing.
const rememberedLines = 1 << 19

// contents tells what a page adds to those before it.
type contents struct {
	seed   maphash.Seed
	lines  []uint32
	copies *spill.Map[uint64, original]
}

// An original is the page that stands for its copies.
type original struct {
	ID   ID
	Rank int32 // the lowest is the best
}

func newContents() contents {
	return contents{maphash.MakeSeed(), make([]uint32, rememberedLines), new(spill.Map[uint64, original])}
}

// compare returns the page that this one repeats, or else the one that it replaces as the better address of the two.
// Pages are copies if they have the same text and, by their own word or their canonical link, the same stem.
func (c *contents) compare(url string, page Page) (sameAs, replaces ID) {
	this, stem := original{PageID(url), int32(len(url))}, split(url).stem()
	if page.Canonical != "" {
		stem = split(page.Canonical).stem()
		if PageID(page.Canonical) == this.ID {
			this.Rank = 0
		}
	}
	var hash maphash.Hash
	hash.SetSeed(c.seed)
	_, _ = hash.WriteString(stem + "\n" + page.Title + "\n") // a hash takes everything
	for words, target := range pieces(page.Text) {
		target, _, _ = strings.Cut(target, "?") // links carry on the parameters of their page
		_, _ = hash.WriteString(words)
		_, _ = hash.WriteString(split(target).stem())
	}
	first := c.copies.Get(hash.Sum64())
	if first.ID != 0 && (first.Rank < this.Rank || first.Rank == this.Rank && first.ID < this.ID) {
		return first.ID, 0
	}
	c.copies.Put(hash.Sum64(), this)
	return 0, first.ID
}

// addsLines reports whether a page has a line that no page has had, and one that is new even without the words of the
// page's address, which any server can echo. On a dated page, lines with digits do not count, since they spell out days and months.
func (c *contents) addsLines(text string, at address, dated bool) (newLine, ownLine bool) {
	var echoes []uint64
	for word := range wordsOf(unescape(at.path + at.suffix())) {
		echoes = append(echoes, word)
	}
	for line := range strings.Lines(text) {
		whole, own, numbered := hashLine(line, echoes)
		if dated && numbered {
			continue
		}
		isNew := c.remember(whole)
		isOwn := isNew && (own == whole || c.remember(own))
		newLine, ownLine = newLine || isNew, ownLine || isOwn
	}
	return newLine, ownLine
}

// remember reports whether a line is new.
func (c *contents) remember(line uint64) bool {
	slot, mark := &c.lines[line%rememberedLines], uint32(line>>32)
	isNew := *slot != mark
	*slot = mark
	return isNew
}

// hashLine leaves aside link targets and words with digits, and for own the echoes too.
func hashLine(line string, echoes []uint64) (whole, own uint64, numbered bool) {
	mix := func(sum, word uint64) uint64 { return bits.RotateLeft64((sum^word)*fnvPrime, 23) }
	whole, own = fnvOffset, fnvOffset
	for words := range pieces(line) {
		for word, hasDigit := range wordsOf(words) {
			switch {
			case hasDigit:
				numbered = true
			case slices.Contains(echoes, word):
				whole = mix(whole, word)
			default:
				whole, own = mix(whole, word), mix(own, word)
			}
		}
	}
	return whole, own, numbered
}

const fnvOffset, fnvPrime = 14695981039346656037, 1099511628211

// wordsOf yields the hash of each word, whatever its case, and whether it has a digit. It sees every byte of a crawl.
func wordsOf(text string) iter.Seq2[uint64, bool] {
	return func(yield func(word uint64, hasDigit bool) bool) {
		for at := 0; at < len(text); at++ {
			start, word, hasDigit := at, uint64(fnvOffset), false
			for ; at < len(text) && isWordPart(text[at]); at++ {
				word = (word ^ uint64(lowerCase(text[at]))) * fnvPrime
				hasDigit = hasDigit || text[at] <= '9'
			}
			if at > start && !yield(word, hasDigit) {
				return
			}
		}
	}
}

func lowerCase(b byte) byte {
	if b >= 'A' && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}

func isWordPart(b byte) bool {
	return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= '0' && b <= '9' || b >= utf8.RuneSelf
}

// pieces yields Markdown as words, each with the link target that follows them.
func pieces(text string) iter.Seq2[string, string] {
	return func(yield func(words, target string) bool) {
		for text != "" {
			words, rest, _ := strings.Cut(text, "](http")
			end := strings.IndexAny(rest, ") \n")
			if end < 0 {
				end = len(rest)
			}
			if !yield(words, rest[:end]) {
				return
			}
			text = rest[end:]
		}
	}
}
