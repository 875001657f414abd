// JATOS serves its own library under this name. On any other host this file does nothing, and the data is downloaded.
