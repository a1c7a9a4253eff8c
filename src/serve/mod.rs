//! One authority with clients that come and go: the contract, and the line front end.
