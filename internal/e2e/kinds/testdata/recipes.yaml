# What TestEveryKind needs for the kinds whose rules the sandbox knows.
{}
