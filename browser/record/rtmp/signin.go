package rtmp

import (
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"net/url"
	"strings"
)

// signIn returns the query that answers a demand of Adobe's authentication, or "" if the server's words are none.
func signIn(user *url.Userinfo, demand string) string {
	if user == nil || !strings.Contains(demand, "authmod=adobe") {
		return ""
	}
	query := "?authmod=adobe&user=" + user.Username()
	if strings.Contains(demand, "code=403 need auth") {
		return query
	}
	_, terms, challenged := strings.Cut(demand, "?reason=needauth")
	if !challenged {
		return ""
	}
	given := map[string]string{}
	for term := range strings.SplitSeq(terms, "&") { // plain base64, which url.ParseQuery would alter
		name, value, _ := strings.Cut(term, "=")
		given[name] = value
	}
	theirs, ours := given["challenge"], rand.Text()[:8]
	if opaque, found := given["opaque"]; found {
		theirs = opaque
		query += "&opaque=" + opaque
	}
	password, _ := user.Password()
	return query + "&challenge=" + ours + "&response=" + digest(digest(user.Username()+given["salt"]+password)+theirs+ours)
}

func digest(text string) string {
	sum := md5.Sum([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}
