package dns

import (
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// absolute gives a domain name the case and the final dot that Cloud DNS stores.
func absolute(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".") + "." }

func isDomain(name string) bool {
	const longestName, longestLabel = 254, 63
	for label := range strings.SplitSeq(strings.TrimSuffix(name, "."), ".") {
		if label == "" || len(label) > longestLabel || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_*") != "" {
			return false
		}
	}
	return len(name) <= longestName
}

// recordData writes one value of a record set as Cloud DNS does.
func recordData(recordType, text string) (string, error) {
	if !fields.Known(text) {
		return fields.Unknown, nil
	}
	switch recordType {
	case "A", "AAAA":
		address, err := netip.ParseAddr(strings.TrimSpace(text))
		if err != nil || address.Is4() != (recordType == "A") {
			return text, fmt.Errorf("%q is not an address for an %s record: A takes IPv4, and AAAA IPv6", text, recordType)
		}
		return address.String(), nil
	case "CNAME", "NS", "PTR":
		return hostData(recordType, text, 0, "host.example.com.")
	case "MX":
		return hostData(recordType, text, 1, "10 mail.example.com.")
	case "SRV":
		return hostData(recordType, text, 3, "0 5 5060 sip.example.com.")
	case "TXT", "SPF":
		return textData(text), nil
	case "CAA":
		parts := strings.SplitN(text, " ", 3)
		if len(parts) < 3 {
			return text, fmt.Errorf(`%q is not CAA data; write it like 0 issue "pki.goog"`, text)
		}
		return parts[0] + " " + parts[1] + " " + textData(parts[2]), nil
	}
	return text, nil
}

// hostData reads some numbers and then a host's name.
func hostData(recordType, text string, numbers int, example string) (string, error) {
	parts := strings.Fields(text)
	valid := len(parts) == numbers+1
	for i := 0; valid && i < numbers; i++ {
		_, err := strconv.ParseUint(parts[i], 10, 16)
		valid = err == nil
	}
	if valid {
		_, err := netip.ParseAddr(parts[numbers])
		parts[numbers] = absolute(parts[numbers])
		valid = err != nil && (parts[numbers] == "." || isDomain(parts[numbers]))
	}
	if !valid {
		return text, fmt.Errorf("%q is not %s data; write it like %q, with the name of a host that has an A record", text, recordType, example)
	}
	return strings.Join(parts, " "), nil
}

// textData quotes a text once, in strings of at most 255 bytes. Bare, it would
// be split at its spaces.
func textData(text string) string {
	const longest = 255
	texts, quoted := unquote(text)
	if !quoted {
		texts = []string{text}
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	var pieces []string
	for _, rest := range texts {
		for first := true; first || rest != ""; first = false {
			end := min(len(rest), longest)
			for end < len(rest) && end > longest-utf8.UTFMax && !utf8.RuneStart(rest[end]) {
				end--
			}
			pieces, rest = append(pieces, `"`+escape.Replace(rest[:end])+`"`), rest[end:]
		}
	}
	return strings.Join(pieces, " ")
}

// unquote reads a text that is wholly quoted strings, as in a zone file.
func unquote(text string) (texts []string, quoted bool) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text[1:]) {
		if text[0] != '"' {
			return nil, false
		}
		var piece []byte
		for text = text[1:]; text != "" && text[0] != '"'; text = text[1:] {
			next := text[0]
			if next == '\\' && len(text) > 1 {
				if code, err := strconv.ParseUint(text[1:min(4, len(text))], 10, 8); err == nil && len(text) > 3 {
					next, text = byte(code), text[3:]
				} else {
					next, text = text[1], text[1:]
				}
			}
			piece = append(piece, next)
		}
		if text == "" {
			return nil, false
		}
		texts = append(texts, string(piece))
	}
	return texts, len(texts) > 0
}
