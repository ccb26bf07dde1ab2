package importer

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// secretFields never go into a blueprint, even if a reply has them.
var secretFields = strings.Fields(`rawKey rsaEncryptedKey privateKey oauth2ClientSecret AWSV4Signature.accessKey RouterMd5AuthenticationKey.key`)

const suppliedKey = "the encryption key that was supplied for it"

// signsOfSecrets map the fields that a reply has in place of a secret to what that is.
var signsOfSecrets = map[string]string{
	"CustomerEncryptionKey.sha256": suppliedKey, "CustomerEncryptionKey.rawKey": suppliedKey, "CustomerEncryptionKey.rsaEncryptedKey": suppliedKey,
	"BackendServiceIAP.oauth2ClientId":          "its IAP client secret (iap.oauth2ClientSecret)",
	"AWSV4Signature.accessKeyId":                "its origin's access key (securitySettings.awsV4Authentication.accessKey)",
	"RouterMd5AuthenticationKey.name":           "its BGP key (md5AuthenticationKeys.key)",
	"BackendServiceCdnPolicy.signedUrlKeyNames": "its key for signed URLs",
	"BackendBucketCdnPolicy.signedUrlKeyNames":  "its key for signed URLs",
}

// WarnOfSecrets names the secrets that an object has and its node will lack.
func (d *Describer) WarnOfSecrets(of *Node) {
	of.eachField(func(schema string, field fields.Field, value any) any {
		// A service whose IAP was turned off has a blank for its client.
		if secret := signsOfSecrets[schema+"."+field.Name]; secret != "" && !fields.IsZero(value) && value != " " {
			d.WarnOfSecret(secret)
		}
		return value
	})
}

// WarnOfSecret names one of them.
func (d *Describer) WarnOfSecret(what string) {
	d.Warn("%s cannot be read; supply it before the node is created again", what)
}
