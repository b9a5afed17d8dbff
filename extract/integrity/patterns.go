package integrity

import (
	"regexp"
	"strings"
)

type patterns struct {
	errorTitle, errorLine, trace, token, value *regexp.Regexp // the marks

	jargon, citing, apology, fullStop, beforeAdjective, afterAdjective *regexp.Regexp // what tells a mention from a mark
}

func anyOf(alternatives ...string) string { return "(?:" + strings.Join(alternatives, "|") + ")" }

func compile() patterns {
	return patterns{
		errorTitle: regexp.MustCompile(`(?i)^` + anyOf(
			`(?:(?:HTTP|Error|Status|50\d)\W{0,3}){0,4}(?:Internal Server Error|Bad Gateway|Gateway Time-?out)(?:\W{1,3}50\d)?`,
			`(?:(?:HTTP|Error|Status)\W{1,3}){0,3}503\W{1,3}Service (?:Temporarily )?Unavailable`,
			`Server Error \(500\)`, `Whitelabel Error Page`, `Server Error in '[^']*' Application`,
		) + `\W{0,2}$`),
		errorLine: regexp.MustCompile(`(?m)` + anyOf(
			`\b(?:Fatal error|Parse error|Warning|Notice|Deprecated) *: .{1,300} in +\S+\.php +on line +\d+`,
			`SQLSTATE\[\w{5}\] ?[:\[]`, `^ *You have an error in your SQL syntax;`,
			`^ *Application error: a (?:client|server)-side exception`,
			`^ *(?:Uncaught |Error: )?(?:TypeError|ReferenceError): .{0,100}(?:Cannot read propert|is not (?:a function|defined|iterable))`,
		)),
		trace: regexp.MustCompile(anyOf(
			`Traceback \(most recent call last\):\s+File\s+"`,                           // Python
			`(?:Error|Exception)\b[^\n]{0,300}\s+at [^\n]{0,200}\.[cm]?[jt]sx?:\d+:\d+`, // JavaScript
			`(?:\bat [\w$.<>/]+\(\w+\.(?:java|kt|scala):\d+\)\s*){2}`,                   // the JVM
			`\bat [\w.<>]+\([^)\n]*\) in [^\n]{1,200}:line \d+`,                         // .NET
			`goroutine \d+ \[running\]:\s+\S+\(`,                                        // Go
			`\.rb:\d+:in [\x60'][^\n]{0,200}\s+(?:from )?\S+\.rb:\d+:in `,               // Ruby
			`#0 \S+\.php\(\d+\): `,                                                      // PHP
		)),
		token: regexp.MustCompile(anyOf(
			`\{\{[-{#/]? *[\pL_$.@][^{}\n]{0,100}\}\}`, `\{%-? *\w[^%\n]{0,100}%\}`,
			`<%[=-]? *[\w@][^%\n]{0,100}%>`, `\$\{ *[A-Za-z_][^{}\n]{0,100}\}`,
		)),
		value: regexp.MustCompile(anyOf(
			`\b(?:undefined)+\b`, `\b(?:NaN)+(?:px|kg|km|ms|min|[dghkms])?\b`, `\[object (?:Object|Promise|Undefined|HTML\w*Element)\]`,
		)),

		jargon: regexp.MustCompile(`(?i)\b` + anyOf(
			`javascript|typescript|python|jinja2?|handlebars|mustache|ieee|floating.point|not.a.number|status code|http`,
			`templates?|placeholders?|variables?|syntax|literals?|expressions?|keywords?|operators?`,
			`functions?|strings?|arrays?|null|merge (?:tags?|fields?)`,
			`evaluates?|interpolat\w+|coerc\w+|yields|prints|renders|displays|displayed`,
			`means|stands for|such as|for example|replaced (?:by|with)|to insert|bugs?|fixed`,
		) + `\b`),
		citing:   regexp.MustCompile(`(?i)\b(?:returns?|returned|use|write|type|word|shows?|showed|showing|see)[\s"'“‘]+$`),
		apology:  regexp.MustCompile(`(?i)occurred|went wrong|unhandled|unexpected|sorry|encountered|could not|couldn.t|failed to|unable to`),
		fullStop: regexp.MustCompile(`[.!?]\s|[\n。]`),
		beforeAdjective: regexp.MustCompile(`(?i)\b` + anyOf(
			`is|are|was|were|be|been|being|remains?|remained|stays?|left|leaves? (?:\w+ ){0,2}\w+|an|some|still|otherwise|largely|yet`,
		) + `[\s"'“‘]+$`),
		afterAdjective: regexp.MustCompile(`(?i)^\s+(?:behaviou?rs?|terms?|variables?|references?|symbols?|is|means)\b`),
	}
}
