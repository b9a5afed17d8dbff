package budget

// MaxImageBytes bounds the pictures of one reply. In base64, and beside a full
// DefaultCeiling of text, they stay under the 1 MB past which Claude Desktop refuses a result.
const MaxImageBytes = 520_000
