from sunwise.app.cli import main

main()
