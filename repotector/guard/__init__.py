"""What agent hooks decide. Most of it runs before every edit, so it imports little."""
