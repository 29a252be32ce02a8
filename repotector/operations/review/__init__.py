"""`review`: what a branch did, and what a person should look at."""
