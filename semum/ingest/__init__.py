"""From files to validated, linked and stored records."""
