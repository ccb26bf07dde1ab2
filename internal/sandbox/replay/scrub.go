package replay

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const (
	redacted = "REDACTED"
	// recordedProject is the project of every recording.
	recordedProject = "example-project"
)

var (
	// secretField matches the end of a path, without list positions, at which a secret or a user's own text can be.
	secretField = regexp.MustCompile(`(?i)(password|passphrase|privateKey|privateKeyData|clientKey|rawKey|rsaEncryptedKey|keyValue|keyString|sharedSecret|` +
		`sharedSecretHash|clientSecret|clientSecretSha256|(access|refresh|id|auth)_?token|authString|metadata\.items\.value|\.env\.value|[hH]eaders\.[^.]+)$`)
	// secretBytes are such fields in base64. What is derived from them would tell of them, and would no longer fit.
	secretBytes   = regexp.MustCompile(`(^|\.)(payload\.data|plaintext)$`)
	derivedField  = regexp.MustCompile(`(^|\.)(dataCrc32c|md5Hash|crc32c)$`)
	privateKey    = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*PRIVATE KEY-----|$)`)
	emailAddress  = regexp.MustCompile(`[\w.+-]+@[\w-]+(\.[\w-]+)+`)
	projectNumber = regexp.MustCompile(`(?:"projectNumber":\s*"?|projects/|service-)(\d{6,})\b|\b(\d{6,})(?:-compute)?@\w+\.gserviceaccount`)
)

// scrub takes credentials, secrets, people's addresses and the project's id and number out of exchanges. A value
// is replaced alike in a request and in its echo, so a replay still compares the two.
func scrub(exchanges []Exchange, project string, tokens []string) (clean []Exchange) {
	pairs := []string{project, recordedProject}
	for _, token := range tokens {
		pairs = append(pairs, token, redacted)
	}
	for _, e := range exchanges {
		for _, match := range projectNumber.FindAllStringSubmatch(e.Response.Body, -1) {
			pairs = append(pairs, match[1]+match[2], core.ProjectNumber(recordedProject))
		}
	}
	replacer, people := strings.NewReplacer(pairs...), map[string]string{}
	text := func(text string) string {
		return emailAddress.ReplaceAllStringFunc(replacer.Replace(privateKey.ReplaceAllString(text, redacted)), func(address string) string {
			if strings.HasSuffix(address, ".gserviceaccount.com") {
				return address
			}
			if people[address] == "" {
				people[address] = fmt.Sprintf("person%d@example.com", len(people)+1)
			}
			return people[address]
		})
	}
	body := func(body string) string {
		if parsed := parse(body); parsed != nil {
			return string(core.Encode(scrubValue(parsed, "", text)))
		}
		return "" // nothing can be told of what is not JSON
	}
	for _, e := range exchanges {
		e.Request.URL = text(strings.ReplaceAll(e.Request.URL, "%40", "@"))
		e.Request.Body, e.Response.Body = body(e.Request.Body), body(e.Response.Body)
		clean = append(clean, e)
	}
	return clean
}

func scrubValue(value any, path string, text func(string) string) any {
	switch value := value.(type) {
	case object:
		clean := object{}
		for name, member := range value {
			if !derivedField.MatchString(name) {
				clean[text(name)] = scrubValue(member, path+"."+name, text)
			}
		}
		return clean
	case []any:
		for i, item := range value {
			value[i] = scrubValue(item, path, text)
		}
	case string:
		if value != "" && secretBytes.MatchString(path) {
			return base64.StdEncoding.EncodeToString([]byte(redacted))
		} else if value != "" && secretField.MatchString(path) {
			return redacted
		}
		return text(value)
	}
	return value
}
