package crawl

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// Scope is the part of the web that a crawl keeps to: the folders of its first pages, narrowed by globs.
type Scope struct {
	include, exclude []glob
	folders          map[string]bool // host and path, with the last slash
}

// NewScope returns a scope that has no folder yet.
func NewScope(include, exclude []string) (s *Scope, err error) {
	s = &Scope{folders: map[string]bool{}}
	if s.include, err = parseGlobs(include); err != nil {
		return nil, err
	}
	s.exclude, err = parseGlobs(exclude)
	return s, err
}

// Folders returns the folders, as host and path.
func (s *Scope) Folders() []string { return slices.Sorted(maps.Keys(s.folders)) }

// Has reports whether the page at an address is in the scope.
func (s *Scope) Has(address string) bool {
	a := split(address)
	matches := func(g glob) bool { return g.matches(a) }
	included := len(s.include) == 0 || slices.ContainsFunc(s.include, matches)
	return s.folderOf(a) != "" && included && !slices.ContainsFunc(s.exclude, matches)
}

// Path returns a page's path from the scope's folder, with its query. If there is no
// one folder that holds it, as in an empty scope, the path starts with the host.
func (s *Scope) Path(address string) string {
	a := split(address)
	place := a.place()
	if folder := s.folderOf(a); len(s.folders) == 1 {
		place = place[min(len(folder), len(place)):]
	}
	return place + a.suffix()
}

// folderOf counts /docs as in /docs/.
func (s *Scope) folderOf(a address) string {
	place := a.place() + "/"
	for at := range len(place) {
		if place[at] == '/' && s.folders[place[:at+1]] {
			return place[:at+1]
		}
	}
	return ""
}

// open adds the folder of a first page, if its address alone shows it.
func (s *Scope) open(start string) {
	if place := split(start).place(); strings.HasSuffix(place, "/") || isPageExtension(path.Ext(place)) {
		s.folders[parentOf(place)] = true
	}
}

// settle adds the folder of a first page by where it led. /docs is a folder if it leads or links into /docs/.
func (s *Scope) settle(start, final string, links []Anchor) {
	asked, reached := split(start).place(), split(final)
	place := reached.place()
	isBelow := func(link Anchor) bool { return strings.HasPrefix(split(link.URL).place(), place+"/") }
	switch {
	case s.folderOf(reached) != "":
	case strings.HasPrefix(place, asked+"/"):
		s.folders[asked+"/"] = true
	case slices.ContainsFunc(links, isBelow):
		s.folders[place+"/"] = true
	default:
		if strings.HasSuffix(asked, "/") && len(s.folders) == 1 && reached.host != split(start).host {
			delete(s.folders, asked) // the site is at another name, as with www
		}
		s.folders[parentOf(place)] = true
	}
}

func parentOf(place string) string { return place[:strings.LastIndexByte(place, '/')+1] }

// A glob is matched with a whole path and, if it has an equals sign, with the path and its query.
type glob struct {
	pattern   *regexp.Regexp
	withQuery bool
}

var (
	globToken  = regexp.MustCompile(`(?s)/\*\*/|\*+|\[[^\]]+\]|\{[^{}]*\}|.`)
	globTokens = map[string]string{"/**/": "/(.*/)?", "?": "."}
)

func parseGlobs(texts []string) (globs []glob, err error) {
	for _, text := range texts {
		pattern, err := regexp.Compile("^" + globPattern(text) + "$")
		if err != nil || strings.IndexAny(text, "/*{") != 0 {
			return nil, fault.New(fault.InvalidArgument, "%.200q is no glob over a URL's whole path", text).
				Then("Start it with / or *, as in '/docs/old/*' or '*.pdf'.")
		}
		globs = append(globs, glob{pattern, strings.Contains(text, "=")})
	}
	return globs, nil
}

func globPattern(text string) string {
	return globToken.ReplaceAllStringFunc(text, func(token string) string {
		switch {
		case globTokens[token] != "":
			return globTokens[token]
		case token[0] == '*':
			return ".*"
		case len(token) > 1 && token[0] == '[':
			return strings.Replace(token, "[!", "[^", 1)
		case len(token) > 1 && token[0] == '{':
			var choices []string
			for choice := range strings.SplitSeq(token[1:len(token)-1], ",") {
				choices = append(choices, globPattern(choice))
			}
			return "(" + strings.Join(choices, "|") + ")"
		}
		return regexp.QuoteMeta(token)
	})
}

func (g glob) matches(a address) bool {
	if g.withQuery && g.pattern.MatchString(a.path+"?"+a.query) {
		return true
	}
	return g.pattern.MatchString(a.path) || strings.Contains(a.path, "%") && g.pattern.MatchString(unescape(a.path))
}

// textless has the extensions of files that hold nothing to read.
var textless = strings.Fields(`.png .jpg .jpeg .gif .webp .avif .svg .ico .bmp .tif .tiff .mp3 .mp4 .m4a .mov .avi .mkv .webm .ogg .wav
	.flac .woff .woff2 .ttf .otf .eot .zip .gz .tgz .bz2 .xz .zst .7z .rar .tar .jar .whl .exe .msi .dmg .pkg .deb .rpm .apk .iso .wasm
	.doc .docx .xls .xlsx .ppt .pptx .odt .ods .odp .epub`)

func isTextless(a address) bool {
	return a.query == "" && slices.Contains(textless, strings.ToLower(path.Ext(a.path)))
}
