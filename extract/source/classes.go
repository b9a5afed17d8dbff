package source

import (
	"slices"
	"strconv"
	"strings"
)

// styledClasses is what the style sheets ask of a class attribute. Any other class in it cannot change a look.
type styledClasses struct {
	names map[string]bool // in lower case
	parts []string        // as in [class*=part]
}

func (c *styledClasses) learn(observation Observation) {
	if c.names == nil {
		c.names = map[string]bool{}
	}
	for _, name := range observation.Classes {
		c.names[strings.ToLower(name)] = true
	}
	for _, part := range observation.ClassParts {
		if part = strings.ToLower(part); !slices.Contains(c.parts, part) {
			c.parts = append(c.parts, part)
		}
	}
}

// appendTo appends what is equal for the attributes that no selector tells apart.
func (c *styledClasses) appendTo(key []byte, attribute string) []byte {
	attribute = strings.ToLower(attribute)
	for name := range strings.FieldsSeq(attribute) {
		if c.names[name] {
			key = append(append(key, '.'), name...)
		}
	}
	for _, part := range c.parts {
		if strings.Contains(attribute, part) {
			key = append(append(key, '*'), part...)
			key = strconv.AppendBool(strconv.AppendBool(key, strings.HasPrefix(attribute, part)), strings.HasSuffix(attribute, part))
		}
	}
	return key
}
