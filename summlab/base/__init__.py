"""What every part needs: errors, limits, files, settings, devices, the hub and a user's code."""
