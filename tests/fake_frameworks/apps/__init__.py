"""What runs on the fake Mac: controls, pages and apps, each with the attributes that a Mac gives it."""
